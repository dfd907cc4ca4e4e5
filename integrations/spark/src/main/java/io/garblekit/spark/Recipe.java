package io.garblekit.spark;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that travels to the executors: names and addresses, and no secret. The last cells of each row give the {@code
 * columnInputs}, in order, and {@code fixedFiles} has the file of each other input.
 */
record Recipe(
        String jobFile,
        String party,
        @Nullable String keyFile,
        List<String> replicas,
        List<String> columnInputs,
        Map<String, String> fixedFiles,
        int batch)
        implements Serializable {}
