package io.garblekit.protocol;

import io.garblekit.annotation.Internal;
import io.garblekit.cutandchoose.Bound;
import io.garblekit.cutandchoose.Goal;
import io.garblekit.io.Keywords;
import io.garblekit.ot.OtExtension;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.Malicious;
import java.util.Map;
import java.util.OptionalInt;

/** A protocol P that checks some circuits of a batch, and deals the rest into one bucket for each execution. */
public abstract class BucketedProtocol<P extends BucketedProtocol<P>> implements Protocol {
    @Internal
    protected final BucketSettings settings;

    @Internal
    protected BucketedProtocol(BucketSettings settings) {
        this.settings = settings;
    }

    @Internal
    protected abstract P with(BucketSettings changed);

    /** Returns this protocol with a statistical security of 40 to 80 bits. A cheater succeeds with probability about 2^-bits. */
    public final P withSecurity(int bits) {
        return with(new BucketSettings(bits, settings.bound(), settings.goal(), settings.bucket(), settings.ot()));
    }

    public final P withBound(Bound bound) {
        return with(new BucketSettings(settings.security(), bound, settings.goal(), settings.bucket(), settings.ot()));
    }

    /** Sets how the search picks the bucket size, unless {@link #withBucket} fixes it. */
    public final P withGoal(Goal goal) {
        return with(new BucketSettings(settings.security(), settings.bound(), goal, settings.bucket(), settings.ot()));
    }

    /** Fixes how many circuits of the function each execution evaluates. The search still picks how many to check. */
    public final P withBucket(int size) {
        return with(new BucketSettings(
                settings.security(), settings.bound(), settings.goal(), OptionalInt.of(size), settings.ot()));
    }

    /** Sets the OT extension. Only a maliciously secure one compiles here. */
    public final P withOt(OtExtension<Malicious> ot) {
        return with(new BucketSettings(settings.security(), settings.bound(), settings.goal(), settings.bucket(), ot));
    }

    /** Refuses a bound under which new batches may not go into a store. */
    @Internal
    public final void requireStorable() {
        if (settings.bound() == Bound.EXECUTION) {
            throw new InvalidInputException(
                    "with a store a peer can skip to its one bad bucket, so bound = \"execution\" makes"
                            + " no new batches there. Run what is stored, and then set bound = \"batch\" at every party");
        }
    }

    @Override
    public final OptionalInt statisticalSecurity() {
        return OptionalInt.of(settings.security());
    }

    @Override
    public Map<String, String> parameters() {
        OptionalInt bucket = settings.bucket();
        return Map.of(
                "security", Integer.toString(settings.security()),
                "bound", Keywords.of(settings.bound()),
                "search", Keywords.of(settings.goal()),
                "bucket", bucket.isPresent() ? Integer.toString(bucket.getAsInt()) : "auto",
                "ot", settings.ot().name());
    }
}
