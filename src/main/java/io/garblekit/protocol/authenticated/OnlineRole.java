package io.garblekit.protocol.authenticated;

import io.garblekit.channel.Channel;
import io.garblekit.memory.Buffer;
import io.garblekit.primitive.Toolkit;

/** One party's steps once the inputs are there. Each step takes the pieces in order. */
abstract class OnlineRole {
    final Run run;
    final Toolkit toolkit;
    final Ends ends;

    /** The labels that the evaluator holds. */
    final Slots activeLabels;

    OnlineRole(Run run, Ends ends) {
        this.run = run;
        this.toolkit = run.toolkit();
        this.ends = ends;
        this.activeLabels = run.newSlots();
    }

    /** The peer learns its outputs from this, so every earlier gate must have passed this party's check. */
    final void showPeersOutputMasks(Planes planes, Channel channel) {
        run.openings().send(channel, Steps.OUTPUT_MASKS, planes.get(Plane.MAC, Kind.outputOf(1 - run.role())));
    }

    final void learnOwnOutputs(Planes planes, Channel channel) {
        Buffer keys = planes.get(Plane.KEY, Kind.outputOf(run.role()));
        ends.unmaskOutputs(planes, run.openings().receive(channel, Steps.OUTPUT_MASKS, keys));
    }
}
