package io.garblekit.store;

import io.garblekit.security.JdkCrypto;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-256-GCM under a key for one purpose in one file. It is thread-safe. */
final class Sealer {
    static final int TAG_BYTES = 16;
    static final int NONCE_BYTES = 12;

    private static final int WARMING_CALLS = 8_000;

    private final SecretKey key;
    private final Queue<Cipher> idle = new ConcurrentLinkedQueue<>();

    Sealer(StoreKey parent, String purpose, byte[] salt) {
        this.key = new SecretKeySpec(parent.derive(purpose, salt), "AES");
    }

    /** The JDK uses the processor's AES only in code that has been called often: until then it is fifty times slower. */
    static void warmUp() {
        Sealer sealer = new Sealer(StoreKey.random(), "warming up", new byte[0]);
        try {
            for (int call = 0; call < WARMING_CALLS; call++) {
                sealer.open(nonce(call), sealer.seal(nonce(call), new byte[2 * TAG_BYTES]));
            }
        } catch (DamageException e) {
            throw new IllegalStateException("this JDK's AES-GCM is broken", e);
        }
    }

    /** Returns the nonce of a number, which must never repeat under this key. */
    static byte[] nonce(long number) {
        return ByteBuffer.allocate(NONCE_BYTES).putLong(number).array();
    }

    byte[] seal(byte[] nonce, byte[] plain) {
        byte[] sealed = new byte[plain.length + TAG_BYTES];
        seal(nonce, plain, plain.length, sealed);
        return sealed;
    }

    void seal(byte[] nonce, byte[] plain, int length, byte[] sealed) {
        JdkCrypto.call("encrypt with AES-GCM", () -> run(Cipher.ENCRYPT_MODE, nonce, plain, length, sealed));
    }

    byte[] open(byte[] nonce, byte[] sealed) throws DamageException {
        byte[] plain = new byte[sealed.length - TAG_BYTES];
        open(nonce, sealed, plain.length, plain);
        return plain;
    }

    /** {@code length} is without the tag. */
    void open(byte[] nonce, byte[] sealed, int length, byte[] plain) throws DamageException {
        try {
            run(Cipher.DECRYPT_MODE, nonce, sealed, length + TAG_BYTES, plain);
        } catch (AEADBadTagException e) {
            throw new DamageException("it is not what was written");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK cannot decrypt with AES-GCM", e);
        }
    }

    static void readFully(RandomAccessFile file, long offset, byte[] target, int length) throws IOException {
        try {
            file.seek(offset);
            file.readFully(target, 0, length);
        } catch (EOFException e) {
            throw new DamageException("it is cut short");
        } catch (IOException e) {
            throw new DamageException("the disk cannot read it: " + e.getMessage());
        }
    }

    private byte[] run(int mode, byte[] nonce, byte[] input, int length, byte[] output)
            throws GeneralSecurityException {
        Cipher cipher = idle.poll();
        if (cipher == null) {
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
        }
        cipher.init(mode, key, new GCMParameterSpec(Byte.SIZE * TAG_BYTES, nonce));
        cipher.doFinal(input, 0, length, output);
        idle.add(cipher);
        return output;
    }
}
