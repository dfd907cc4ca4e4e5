package io.garblekit.cutandchoose;

import io.garblekit.primitive.BchCode;

/** The encoding by a shortened BCH code, which is the narrowest here. */
public final class BchEncoding extends SystematicEncoding {
    public BchEncoding(int inputBits, int distance) {
        super(inputBits, bits -> {
            BchCode code = BchCode.of(bits, distance);
            return new Parity(code.parityRows(), code.parityBits());
        });
    }
}
