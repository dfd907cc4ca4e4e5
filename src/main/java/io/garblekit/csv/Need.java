package io.garblekit.csv;

import io.garblekit.circuit.Port;
import java.util.List;

/** An input that the file must give, under one of these names. */
public record Need(Port port, List<String> names) {}
