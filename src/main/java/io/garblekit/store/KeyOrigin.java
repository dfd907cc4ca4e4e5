package io.garblekit.store;

import io.garblekit.annotation.Internal;

/** Who made a store's key, which decides whether garblekit may overwrite the key's file. */
@Internal
public enum KeyOrigin {
    /** {@link StoreKey#generate} made it for this store. */
    GENERATED,
    /** It existed before, and other stores or programs may use it too. */
    GIVEN,
    /** The store was made in format 1, which does not say. */
    UNKNOWN
}
