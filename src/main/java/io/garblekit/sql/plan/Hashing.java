package io.garblekit.sql.plan;

import io.garblekit.security.JdkCrypto;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/**
 * How an owner hashes one column. The circuit cannot see what a hash is of, so a cheater could give the hash of a text that
 * its own column does not allow, such as a longer one. The other owner therefore hashes such texts under a salt that only
 * it knows. No valid table could have matched them.
 *
 * @param own the column's own form, whose changes are made before hashing
 * @param other the form of the columns with which it is compared
 */
public record Hashing(TextForm own, TextForm other) {
    /** Returns the first bits of the hash, as a number. */
    BigInteger hash(String value, int bits, byte[] commonSalt, byte[] ownSalt) {
        String text = String.valueOf(TextChain.apply(own.changes(), value));
        ByteBuffer units = ByteBuffer.allocate(Character.BYTES * text.length());
        units.asCharBuffer().put(text);
        MessageDigest sha256 = JdkCrypto.sha256();
        sha256.update(other.allows(text) ? commonSalt : ownSalt);
        byte[] hash = sha256.digest(units.array());
        return new BigInteger(1, hash).shiftRight(Byte.SIZE * hash.length - bits);
    }
}
