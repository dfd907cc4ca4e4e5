package io.garblekit.circuit;

import io.garblekit.annotation.Internal;

/** Rows of wires in the memory of a {@link LoopBuilder}. Row i starts {@code first + i * stride} wires into its region. */
@Internal
public record RowArray(Region region, int first, int stride, int width) {
    /** Wires that are placed together. Regions are told apart by their identity. */
    public static final class Region {
        final int wires;

        Region(int wires) {
            this.wires = wires;
        }
    }

    /** Returns the array whose row 0 is this row, which may lie before the region if it is never visited. */
    public RowArray from(int row) {
        return new RowArray(region, first + row * stride, stride, width);
    }

    /** Returns the first row alone. All visits of a loop share it, so it carries a value from one call to the next. */
    public RowArray shared() {
        return new RowArray(region, first, 0, width);
    }

    public RowArray reversed(int rows) {
        return new RowArray(region, first + (rows - 1) * stride, -stride, width);
    }

    /** Returns some wires of each row. */
    public RowArray part(int offset, int count) {
        return new RowArray(region, first + offset, stride, count);
    }

    /** Returns the wires of the first row, cut into rows of this width. */
    public RowArray cutInto(int rowWidth) {
        return new RowArray(region, first, rowWidth, rowWidth);
    }
}
