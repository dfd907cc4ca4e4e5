package io.garblekit.store;

import java.io.IOException;

/** A file is not what was written, as opposed to out of reach for now. */
final class DamageException extends IOException {
    DamageException(String how) {
        super(how);
    }
}
