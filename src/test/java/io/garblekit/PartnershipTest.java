package io.garblekit;

import static io.garblekit.testing.DeclaredSteps.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.channel.InMemoryNetwork;
import io.garblekit.channel.Network;
import io.garblekit.circuit.library.Catalogue;
import io.garblekit.protocol.Protocol;
import io.garblekit.protocol.Stock;
import io.garblekit.protocol.lego.Lego;
import io.garblekit.security.InvalidInputException;
import io.garblekit.security.PeerException;
import io.garblekit.testing.Both;
import io.garblekit.testing.Fixtures;
import io.garblekit.testing.Jobs;
import io.garblekit.testing.Match;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PartnershipTest {
    private static final String BANK = Jobs.GARBLER;
    private static final String SHOP = Jobs.EVALUATOR;
    private static final Lego LEGO = Protocols.lego();
    private static final Job ADD = job(LEGO, "adder:32")
            .hiddenInput("a")
            .input("b", BANK)
            .hiddenOutput("sum")
            .build();
    private static final Job EXCEEDS = job(LEGO, "compare:32")
            .hiddenInput("a")
            .input("b", SHOP)
            .output("greater", BANK, SHOP)
            .build();
    private static final Values KEY = Values.of("key", Fixtures.hex(Fixtures.KEY));
    private static final Values BLOCK = Values.of("block", Fixtures.hex(Fixtures.BLOCK));

    @Test
    void aStockMadeWithoutACircuitServesSeveralAndCanBeToppedUp() {
        Job aes = Jobs.job(LEGO, Fixtures.AES, SHOP);
        Job adder = job(LEGO, "adder:32")
                .input("a", BANK)
                .input("b", SHOP)
                .output("sum", SHOP)
                .build();
        List<Outputs> outputs = run(LEGO, link -> {
                    boolean bank = link.name().equals(BANK);
                    link.addStock(new Stock(7000, 512, 256));
                    long sent = link.report().phases().get("independent").bytesSent();
                    List<Outputs> results = new ArrayList<>();
                    results.add(link.party(aes).compute(bank ? KEY : BLOCK));
                    results.add(link.party(adder).compute(Values.of(bank ? "a" : "b", 21)));
                    assertThat(link.report().phases().get("independent").bytesSent())
                            .isEqualTo(sent);
                    assertThat(link.stock()).isEqualTo(new Stock(7040 - 6400 - 128, 512 - 256 - 64, 256 - 128 - 64));

                    // Buckets of another size, so that the circuit is built from both.
                    link.addStock(new Stock(3000, 0, 0));
                    link.addStock(new Stock(60_000, 0, 0));
                    results.add(link.party(aes).compute(bank ? KEY : BLOCK));
                    return results;
                })
                .second()
                .get();
        assertThat(List.of(outputs.get(0), outputs.get(2)))
                .allSatisfy(each -> assertThat(each.bytes("ciphertext")).isEqualTo(Fixtures.hex(Fixtures.CIPHERTEXT)));
        assertThat(outputs.get(1).number("sum")).isEqualTo(42);
    }

    @Test
    void aHiddenTotalLivesAcrossCallsAndCircuits() {
        Both<List<Integer>, List<Integer>> run = run(LEGO, link -> {
            boolean bank = link.name().equals(BANK);
            Hidden total = Hidden.zero();
            link.party(ADD).preprocess(3);
            for (int amount : List.of(30, 500, 7)) {
                Values values = Values.of("a", total);
                total = link.party(ADD)
                        .compute(bank ? values.and("b", amount) : values)
                        .hidden("sum");
            }
            Values values = Values.of("a", total);
            return link
                    .party(EXCEEDS)
                    .computeAll(Stream.of(536, 537)
                            .map(limit -> bank ? values : values.and("b", limit))
                            .toList())
                    .stream()
                    .map(outputs -> outputs.number("greater").intValueExact())
                    .toList();
        });
        assertThat(run.first().get()).isEqualTo(run.second().get()).containsExactly(1, 0);
    }

    @Test
    void aWrongHandleIsRefusedOrNamed() {
        Job narrow = job(LEGO, "adder:8")
                .hiddenInput("a")
                .hiddenInput("b")
                .hiddenOutput("sum")
                .build();
        Both<?, ?> run = run(LEGO, link -> {
            Values amount = link.name().equals(BANK) ? Values.of("b", 1) : Values.none();
            Party add = link.party(ADD);
            List<Hidden> totals = add.computeAll(Collections.nCopies(3, amount.and("a", Hidden.zero()))).stream()
                    .map(outputs -> outputs.hidden("sum"))
                    .toList();
            totals.get(2).close();
            assertThatThrownBy(() -> add.compute(amount.and("a", totals.get(2))))
                    .hasMessageContaining("is closed");
            assertThatThrownBy(() -> add.compute(amount)).hasMessageContaining("hidden inputs are [a]");
            assertThatThrownBy(() -> link.party(narrow)
                            .compute(Values.of("a", totals.get(0)).and("b", Hidden.zero())))
                    .hasMessageContaining("takes 8 bits");
            return add.compute(amount.and("a", totals.get(link.name().equals(BANK) ? 0 : 1)));
        });
        assertThat(run.first().failure())
                .isInstanceOf(PeerException.class)
                .hasMessageContaining("differ in hidden inputs");
    }

    @Test
    void aCircuitLargerThanASlabRunsInLayers() {
        Lego small = LEGO.withSlab(4096);
        Job job = Jobs.job(small, Fixtures.AES, BANK, SHOP);
        Both<Outputs, Outputs> run = run(small, link -> {
            link.addStock(new Stock(2500, 0, 0));
            Outputs outputs = link.party(job)
                    .computeAll(Collections.nCopies(2, link.name().equals(BANK) ? KEY : BLOCK))
                    .get(1);
            assertThat(link.report().phases().get("offline").bytesSent()).isZero();
            return outputs;
        });
        assertThat(List.of(run.first().get(), run.second().get()))
                .allSatisfy(each -> assertThat(each.bytes("ciphertext")).isEqualTo(Fixtures.hex(Fixtures.CIPHERTEXT)));
        assertThat(job.plan(2).notes()).singleElement().asString().contains("in layers");
    }

    @Test
    void badGatesInALaterLayerAreCaught() {
        Match parties = new Match(Jobs.PARTIES);
        parties.side(0).tap.replace(message -> {
            boolean spoil = message.is(step("nst17/gates"))
                    && parties.side(0).tap.stepsSent().contains(step("nst17/input-keys"));
            return List.of(spoil ? message.with(new byte[message.bytes().length]) : message);
        });
        parties.run(
                        Jobs.job(LEGO.withSlab(4096), Fixtures.AES, SHOP),
                        party -> party.compute(KEY),
                        party -> party.compute(BLOCK))
                .second()
                .assertCaughtCheating("checked gate");
    }

    @Test
    void hiddenStatePassesThroughLayersButNotToAnotherConnection() {
        Lego small = LEGO.withSlab(4096);
        Job hide = job(small, "aes128")
                .input("key", BANK)
                .input("block", SHOP)
                .hiddenOutput("ciphertext")
                .build();
        Job reveal = job(small, "aes128")
                .input("key", BANK)
                .hiddenInput("block")
                .output("ciphertext", SHOP)
                .build();
        Map<String, Hidden> handles = new ConcurrentHashMap<>();
        Outputs outputs = run(small, link -> {
                    boolean bank = link.name().equals(BANK);
                    handles.put(
                            link.name(),
                            link.party(hide).compute(bank ? KEY : BLOCK).hidden("ciphertext"));
                    return link.party(reveal)
                            .compute((bank ? KEY : Values.none()).and("block", handles.get(link.name())));
                })
                .second()
                .get();
        assertThat(outputs.bytes("ciphertext"))
                .isEqualTo(Fixtures.jdkAes(Fixtures.hex(Fixtures.KEY), Fixtures.hex(Fixtures.CIPHERTEXT)));
        assertThat(run(
                                small,
                                link -> link.party(reveal)
                                        .compute((link.name().equals(BANK) ? KEY : Values.none())
                                                .and("block", handles.get(link.name()))))
                        .first()
                        .failure())
                .hasMessageContaining("from another connection");
    }

    @Test
    void aGarblerWhoseHiddenOutputWasZeroedByAFalsePublicInputIsTold() {
        Match parties = new Match(Jobs.PARTIES);
        parties.side(1).tap.flip(step("call/public-inputs"), 0, 0);
        Job job = job(LEGO, "adder:8")
                .input("a", BANK)
                .publicInput("b")
                .hiddenOutput("sum")
                .build();
        parties.run(
                        job,
                        party -> party.compute(Values.of("a", 1).and("b", 4)),
                        party -> party.compute(Values.of("b", 5)))
                .first()
                .assertCaughtCheating("public input different from");
    }

    @Test
    void manyExecutionsArePreparedASlabAtATime() {
        Lego small = LEGO.withSlab(4096).withSecurity(80);
        Job job = job(small, "adder:64")
                .input("a", BANK)
                .input("b", SHOP)
                .output("sum", SHOP)
                .build();
        Both<Long, Long> run = run(small, link -> {
            List<Outputs> outputs = link.party(job)
                    .computeAll(IntStream.range(0, 20)
                            .mapToObj(i -> Values.of(link.name().equals(BANK) ? "a" : "b", i))
                            .toList());
            assertThat(link.stock()).isEqualTo(Stock.NONE);
            return link.name().equals(BANK)
                    ? link.report().phases().get("independent").bytesSent()
                    : outputs.stream()
                            .mapToLong(each -> each.number("sum").longValueExact())
                            .sum();
        });
        assertThat(run.second().get()).isEqualTo(380);
        assertThat(job.plan(20).parameters()).containsEntry("slabs", 3L);
        long planned = job.plan(20).phases().get("independent").bytesSent().get(0);
        assertThat(run.first().get()).isBetween(planned, planned * 103 / 100);
    }

    @Test
    void anyProtocolRunsSeveralJobsOnOneConnectionAndNamesAMismatch() {
        Protocol yao = Protocols.yao();
        Job adder = job(yao, "adder:8")
                .input("a", BANK)
                .input("b", SHOP)
                .output("sum", SHOP)
                .build();
        Job other = job(yao, "adder:8")
                .input("b", BANK)
                .input("a", SHOP)
                .output("sum", SHOP)
                .build();
        Both<?, ?> run = run(yao, link -> {
            boolean bank = link.name().equals(BANK);
            assertThatThrownBy(() -> link.party(ADD)).hasMessageContaining("this connection's protocol");
            assertThatThrownBy(() -> link.addStock(new Stock(1, 1, 1))).hasMessageContaining("keeps no stock");
            try (Party party = link.party(adder)) {
                party.compute(Values.of(bank ? "a" : "b", 1));
            }
            return link.party(bank ? adder : other).compute(Values.of("a", 1));
        });
        assertThat(run.first().failure()).hasMessageContaining("differ in job");
        assertThatThrownBy(() -> job(yao, "adder:8")
                        .hiddenInput("a")
                        .input("b", SHOP)
                        .output("sum", SHOP)
                        .build())
                .hasMessageContaining("cannot keep a value hidden");
    }

    @Test
    void aStockThatCannotFitIsRefusedAndLeavesTheConnectionUsable() {
        run(LEGO, link -> {
                    assertThatThrownBy(() -> link.addStock(new Stock(1L << 34, 0, 0)))
                            .isInstanceOf(InvalidInputException.class);
                    link.addStock(new Stock(1, 0, 0));
                    return link.stock();
                })
                .first()
                .get();
    }

    private static Job.Builder job(Protocol protocol, String circuit) {
        return Job.builder()
                .protocol(protocol)
                .circuit(Catalogue.build(circuit))
                .parties(BANK, SHOP);
    }

    private static <T> Both<T, T> run(Protocol protocol, Function<Partnership, T> work) {
        try (Network network = new InMemoryNetwork()) {
            Function<String, T> play = self -> {
                try (Partnership link = Partnership.open(protocol, List.of(BANK, SHOP), self, network)) {
                    return work.apply(link);
                }
            };
            return Both.run(() -> play.apply(BANK), () -> play.apply(SHOP));
        }
    }
}
