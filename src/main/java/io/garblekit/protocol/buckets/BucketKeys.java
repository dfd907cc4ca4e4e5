package io.garblekit.protocol.buckets;

import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.io.Keywords;
import io.garblekit.protocol.BucketedProtocol;
import io.garblekit.protocol.spi.Key;
import io.garblekit.protocol.spi.ProtocolDescriptor;
import java.util.List;
import java.util.stream.Stream;

/** The job-file keys that all protocols with buckets have. */
public final class BucketKeys {
    private BucketKeys() {}

    public static <P extends BucketedProtocol<P> & ProtocolDescriptor> List<Key> of(P protocol, Key... own) {
        Stream<Key> shared = Stream.of(
                Key.choice("bound", Keywords.allOf(Bound.class), protocol::withBound),
                Key.choice("search", Keywords.allOf(Goal.class), protocol::withGoal),
                Key.integer("security", protocol::withSecurity),
                Key.integer("bucket", protocol::withBucket));
        return Stream.concat(shared, Stream.of(own)).toList();
    }
}
