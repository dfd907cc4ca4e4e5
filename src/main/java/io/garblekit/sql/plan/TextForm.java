package io.garblekit.sql.plan;

import io.garblekit.circuit.SavedForm;
import io.garblekit.circuit.TextChange;
import java.util.List;

/** The texts that a column of this length can give after these changes. */
public record TextForm(int length, List<TextChange> changes) {
    /** Changing a text again does nothing more, so the results of the changes are the texts that they leave as they are. */
    boolean allows(String text) {
        return text.length() <= length && text.equals(TextChain.apply(changes, text));
    }

    void writeTo(SavedForm.Writer out) {
        out.number(length).list(changes, change -> out.text(change.name()));
    }

    static TextForm read(SavedForm.Reader in) {
        return new TextForm(in.number(), in.list(() -> TextChange.valueOf(in.text())));
    }
}
