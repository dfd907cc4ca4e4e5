package io.garblekit.primitive;

import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

/** HMAC-SHA-256. Use it on one thread at a time. */
public final class HmacPrf implements Prf {
    private final HMac hmac = new HMac(new SHA256Digest());

    public HmacPrf(byte[] key) {
        hmac.init(new KeyParameter(key));
    }

    @Override
    public byte[] apply(byte[] input) {
        byte[] output = new byte[hmac.getMacSize()];
        hmac.update(input, 0, input.length);
        hmac.doFinal(output, 0);
        return output;
    }
}
