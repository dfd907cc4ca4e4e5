package io.garblekit.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger(1);

    @Test
    void batchesThatFailTogetherCountOnceAndTheirRetriesCountAgain() {
        for (int task = 0; task < 32; task++) {
            assertThat(fail(0).refusal()).isEmpty();
        }
        assertThat(ledger.failures()).isEqualTo(32);
        assertThat(fail(begin("bank", 1).round()).refusal()).contains("bank has failed more than 1 times");
        assertThat(begin("bank", 2).refusal()).isNotEmpty();
        assertThat(begin("another", 2).refusal()).isEmpty();
    }

    @Test
    void eachBatchPaysForAllThatBrokeOffOrAreStillRunning() {
        assertThat(List.of(begin("bank", 1), begin("bank", 1), begin("bank", 1)))
                .extracting(Notice.Verdict::tries)
                .containsExactly(0, 1, 2);
        fail(0);
        ledger.record(new Notice(Notice.Event.BATCH_DONE, "bank", 1, 0, "first", ""));

        assertThat(begin("bank", 1).tries())
                .as("one broke off, and one was never heard of again")
                .isEqualTo(2);
        assertThat(begin("another", 1).tries()).isZero();
    }

    @Test
    void withoutAnExplicitLimitBrokenBatchesFailNoStage() {
        Ledger usual = new Ledger(Ledger.USUAL_LIMIT);
        for (int round = 0; round < 50; round++) {
            assertThat(usual.record(new Notice(Notice.Event.PEER_FAILURE, "bank", 1, round, "first", "it died"))
                            .refusal())
                    .isEmpty();
        }
    }

    @Test
    void aReplicaIsSuspectForItsStageOnly() {
        fail(0);
        assertThat(begin("bank", 1).suspects()).containsExactly("first");
        assertThat(begin("bank", 2).suspects()).isEmpty();
    }

    private Notice.Verdict begin(String peer, int stage) {
        return ledger.record(new Notice(Notice.Event.NEXT_BATCH, peer, stage, 0, "", ""));
    }

    private Notice.Verdict fail(int round) {
        return ledger.record(new Notice(Notice.Event.PEER_FAILURE, "bank", 1, round, "first", "it died"));
    }
}
