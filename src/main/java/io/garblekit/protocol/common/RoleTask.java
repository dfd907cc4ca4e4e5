package io.garblekit.protocol.common;

import io.garblekit.channel.Channel;
import io.garblekit.garbling.HalfGates;
import io.garblekit.primitive.Toolkit;
import io.garblekit.protocol.spi.Environment;
import io.garblekit.protocol.spi.Workers;

/** A piece of one role's work. It has the parts of the environment at hand that nearly all such pieces use. */
public abstract class RoleTask {
    protected final Environment environment;
    protected final Toolkit toolkit;
    protected final HalfGates garbling;
    protected final Channel channel;
    protected final Workers workers;

    protected RoleTask(Environment environment) {
        this.environment = environment;
        this.toolkit = environment.toolkit();
        this.garbling = environment.garbling();
        this.channel = environment.channel();
        this.workers = environment.workers();
    }
}
