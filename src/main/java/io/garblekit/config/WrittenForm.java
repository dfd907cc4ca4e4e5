package io.garblekit.config;

import java.util.Optional;

/** One way to write numbers or dates. */
interface WrittenForm {
    /** Returns nothing if the text is not written in this way. */
    Optional<Object> read(String text);
}
