package io.garblekit.protocol.dualex;

import io.garblekit.memory.Arena;
import io.garblekit.primitive.Domain;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.buckets.Copy;
import io.garblekit.protocol.buckets.RecordHeader;
import io.garblekit.protocol.spi.StoredRecord;
import io.garblekit.psi.PsiRun;
import java.util.List;

/** The circuits of one execution as one role sees them, and the domains of its hashes. */
record Bucket(Layout layout, int role, RecordHeader header) {
    static Bucket read(StoredRecord record, Layout layout, int role, Arena arena) {
        return new Bucket(
                layout, role, RecordHeader.read(record, layout.garbledBy(role), layout.garbledBy(1 - role), arena));
    }

    int peer() {
        return 1 - role;
    }

    List<Copy> own() {
        return header.first();
    }

    List<Copy> peers() {
        return header.second();
    }

    int size() {
        return own().size();
    }

    int outputBits() {
        return layout.garbledBy(role).outputBits();
    }

    Domain labelDomain(int garbler) {
        return domain("bucket labels of role " + garbler);
    }

    Domain aggregatedOtDomain(int sender) {
        return domain("aggregated OTs from role " + sender);
    }

    Domain reconciliationDomain() {
        return domain("reconciliation values");
    }

    PsiRun psi(int sender, Toolkit toolkit) {
        return new PsiRun(
                toolkit, domain("PSI from role " + sender), layout.security().reconciliation(size()));
    }

    private Domain domain(String purpose) {
        return header.batch().child(purpose, header.serial());
    }
}
