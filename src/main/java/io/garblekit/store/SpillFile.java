package io.garblekit.store;

import io.garblekit.io.FileErrors;
import io.garblekit.io.PrivateFiles;
import io.garblekit.memory.Buffer;
import io.garblekit.protocol.spi.BoundedRecord;
import io.garblekit.protocol.spi.RecordStore;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.security.StoreException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;

/** Holds unpublished records that do not fit in memory. The file has no name and its key is never stored, so a crash leaves nothing. */
final class SpillFile {
    private static final int PAGE = RecordStore.PAGE;
    private static final int SEALED_PAGE = PAGE + Sealer.TAG_BYTES;
    private static final long UNWRITTEN = 0;

    private final Path path;
    private final RandomAccessFile file;
    private final Sealer sealer = new Sealer(StoreKey.random(), "spill", new byte[0]);
    /** Numbers every write of a page, which is its nonce. An older page then does not open. */
    private final AtomicLong writes = new AtomicLong();

    // The monitor guards these.
    private final BitSet usedPlaces = new BitSet();
    private int firstFree;

    SpillFile(Path path) {
        this.path = path;
        try {
            PrivateFiles.createEmpty(path);
            this.file = new RandomAccessFile(path.toFile(), "rw");
            Files.delete(path);
        } catch (IOException e) {
            throw StoreException.cannot("create", path, e);
        }
    }

    synchronized StoredRecord create(long length) {
        int[] places = new int[Math.toIntExact(RecordStore.footprint(length) / PAGE)];
        for (int page = 0; page < places.length; page++) {
            firstFree = usedPlaces.nextClearBit(firstFree);
            usedPlaces.set(firstFree);
            places[page] = firstFree;
        }
        return new Spilled(length, places);
    }

    void close() {
        FileErrors.OF_STORE.run("close", path, file::close);
    }

    private synchronized void takeBack(int[] places) {
        for (int place : places) {
            usedPlaces.clear(place);
            firstFree = Math.min(firstFree, place);
        }
    }

    private final class Spilled extends BoundedRecord {
        private final int[] places;
        private final long[] versions;

        Spilled(long length, int[] places) {
            super(length);
            this.places = places;
            this.versions = new long[places.length];
        }

        @Override
        protected synchronized void free() {
            takeBack(places);
        }

        @Override
        protected synchronized void copy(long offset, Buffer buffer, boolean writing) {
            // Another thread may have freed the places while this one waited for the monitor.
            requireOpen();
            ByteBuffer bytes = buffer.nio();
            byte[] plain = new byte[PAGE];
            byte[] sealed = new byte[SEALED_PAGE];
            try {
                for (long at = offset; bytes.hasRemaining(); at = offset + bytes.position()) {
                    int page = (int) (at / PAGE);
                    int within = (int) (at % PAGE);
                    int count = Math.min(PAGE - within, bytes.remaining());
                    if (!writing || count < PAGE) {
                        readPage(page, sealed, plain);
                    }
                    if (writing) {
                        bytes.get(plain, within, count);
                        writePage(page, plain, sealed);
                    } else {
                        bytes.put(plain, within, count);
                    }
                }
            } catch (IOException e) {
                throw StoreException.cannot(writing ? "write" : "read", path, e);
            } finally {
                Arrays.fill(plain, (byte) 0);
            }
        }

        private void readPage(int page, byte[] sealed, byte[] plain) throws IOException {
            if (versions[page] == UNWRITTEN) {
                Arrays.fill(plain, (byte) 0);
                return;
            }
            synchronized (file) {
                Sealer.readFully(file, (long) places[page] * SEALED_PAGE, sealed, SEALED_PAGE);
            }
            sealer.open(Sealer.nonce(versions[page]), sealed, PAGE, plain);
        }

        private void writePage(int page, byte[] plain, byte[] sealed) throws IOException {
            versions[page] = writes.incrementAndGet();
            sealer.seal(Sealer.nonce(versions[page]), plain, PAGE, sealed);
            synchronized (file) {
                file.seek((long) places[page] * SEALED_PAGE);
                file.write(sealed);
            }
        }
    }
}
