package io.garblekit.protocol.dualex;

import io.garblekit.cutandchoose.BchEncoding;
import io.garblekit.protocol.buckets.BucketCircuit;
import io.garblekit.protocol.buckets.BucketCircuit.Body;
import io.garblekit.protocol.buckets.CircuitKind;
import io.garblekit.protocol.buckets.InputLayout;
import io.garblekit.protocol.common.Limits;
import io.garblekit.protocol.spi.Computation;
import io.garblekit.psi.TwoPhasePsi;
import java.util.List;

/** For each role, the circuit that it garbles: f′(x, r, x̃) = f(x, M·r ⊕ x̃) of Figure 15, with r and x̃ the peer's. */
record Layout(Security security, TwoPhasePsi<?> psi, List<CircuitKind> shapes, List<ChoiceOrder> orders) {
    static Layout of(Computation computation, Security security, TwoPhasePsi<?> psi) {
        Limits.requireWidths(DualEx.NAME, computation);
        ChoiceOrder first = new ChoiceOrder(new BchEncoding(computation.inputBits(0), security.probeDistance()));
        ChoiceOrder second = computation.inputBits(1) == computation.inputBits(0)
                ? first
                : new ChoiceOrder(new BchEncoding(computation.inputBits(1), security.probeDistance()));
        List<ChoiceOrder> orders = List.of(first, second);
        return new Layout(security, psi, List.of(shape(computation, 0, orders), shape(computation, 1, orders)), orders);
    }

    CircuitKind garbledBy(int role) {
        return shapes.get(role);
    }

    /** Returns the encoding of this role's input. */
    ChoiceOrder orderOf(int role) {
        return orders.get(role);
    }

    TwoPhasePsi.Bytes psiBytes(int bucket) {
        return psi.bytes(security.reconciliation(bucket));
    }

    /** Returns the OTs of a circuit, for the role that has more. Both directions are extended in the same steps. */
    int mostTransfers() {
        return Math.max(orderOf(0).transfers(), orderOf(1).transfers());
    }

    private static CircuitKind shape(Computation computation, int garbler, List<ChoiceOrder> orders) {
        InputLayout inputs = new InputLayout(
                computation.chosenBits(garbler),
                computation.chosenBits(1 - garbler),
                computation.randomBits().get(garbler),
                orders.get(1 - garbler).encoding());
        Body function = Body.calling(
                computation.circuit(), (own, peers) -> garbler == 0 ? own.append(peers) : peers.append(own));
        return new CircuitKind(
                garbler == 0 ? "forward" : "reverse", new BucketCircuit(inputs, function), orders.get(garbler), true);
    }
}
