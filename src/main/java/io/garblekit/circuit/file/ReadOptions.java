package io.garblekit.circuit.file;

import io.garblekit.circuit.Port;

/** What a circuit file does not say about itself. It is immutable. */
public final class ReadOptions {
    /** What SCAPI's one-input gate with the table {@code 01} does. The table says copy; libscapi's reader inverts. */
    public enum Table01 {
        REFUSE,
        COPY,
        NOT
    }

    /** Whether a SCAPI file has one list of outputs, or one for each party. Nothing in it says which. */
    public enum OutputLists {
        DETECT,
        SINGLE,
        PER_PARTY
    }

    private final Port.Format format;
    private final Table01 table01;
    private final OutputLists outputLists;

    private ReadOptions(Port.Format format, Table01 table01, OutputLists outputLists) {
        this.format = format;
        this.table01 = table01;
        this.outputLists = outputLists;
    }

    /** Values are numbers with their lowest bit first, and whatever is ambiguous is refused. */
    public static ReadOptions defaults() {
        return new ReadOptions(Port.Format.NUMBER_LSB_FIRST, Table01.REFUSE, OutputLists.DETECT);
    }

    /** Returns these options with the format of all the file's values. */
    public ReadOptions withFormat(Port.Format value) {
        return new ReadOptions(value, table01, outputLists);
    }

    public ReadOptions withTable01(Table01 value) {
        return new ReadOptions(format, value, outputLists);
    }

    public ReadOptions withOutputLists(OutputLists value) {
        return new ReadOptions(format, table01, value);
    }

    Port.Format format() {
        return format;
    }

    Table01 table01() {
        return table01;
    }

    OutputLists outputLists() {
        return outputLists;
    }
}
