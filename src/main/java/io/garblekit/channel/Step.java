package io.garblekit.channel;

import io.garblekit.annotation.Internal;

/**
 * A kind of message. Each protocol and building block declares its steps as constants. The id stands for the step on the wire,
 * so changing it needs a new wire version. The description appears only in errors, and can be reworded freely.
 */
@Internal
public record Step(String id, String description) {
    /** Returns the step of an application's own message, whose name is also its id. */
    public static Step named(String name) {
        return new Step(name, name);
    }

    /** Returns the step that commits to this step's value. */
    public Step commitment() {
        return new Step(id + "/commit", "commitment to " + description);
    }

    /** Returns the step that opens that commitment. */
    public Step opening() {
        return new Step(id + "/open", "opening of " + description);
    }

    @Override
    public String toString() {
        return description;
    }

    /** Returns the four bytes that start each of its messages. */
    int tag() {
        return id.hashCode();
    }
}
