package io.garblekit.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The cells of a row, and its number in its file as a spreadsheet counts. */
record Line(long row, List<String> cells) {
    static Line fromBytes(byte[] bytes) {
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        long row = fields.getLong();
        List<String> cells = new ArrayList<>();
        while (fields.hasRemaining()) {
            byte[] cell = new byte[fields.getInt()];
            fields.get(cell);
            cells.add(new String(cell, UTF_8));
        }
        return new Line(row, cells);
    }

    byte[] toBytes() {
        List<byte[]> encoded = cells.stream().map(cell -> cell.getBytes(UTF_8)).toList();
        int size = Long.BYTES;
        for (byte[] cell : encoded) {
            size += Integer.BYTES + cell.length;
        }
        ByteBuffer fields = ByteBuffer.allocate(size).putLong(row);
        encoded.forEach(cell -> fields.putInt(cell.length).put(cell));
        return fields.array();
    }
}
