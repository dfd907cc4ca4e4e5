package io.garblekit.store;

import io.garblekit.annotation.Internal;

/** What a new {@link Lease} does about a connection that has the same records already. */
@Internal
public enum LeaseKind {
    /** The lease fails if another connection is using the records. */
    ALONE,
    /** It ends that connection, which must be dead, since its peer has come back. */
    EVICTING,
    /** It joins that connection, to add batches for it. */
    REFILLING
}
