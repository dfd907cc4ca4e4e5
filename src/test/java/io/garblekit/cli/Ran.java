package io.garblekit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.garblekit.program.Terminal;
import io.garblekit.testing.Processes;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;

/** What one run of the runner left behind. */
record Ran(int status, String out, String err) {

    /** Waits for its end. */
    static Ran of(Processes.Running process) {
        return new Ran(process.status(), process.out(), process.err());
    }

    /** In this JVM. The arguments are split at spaces. */
    static Ran inProcess(String arguments) {
        return inProcess(arguments, "");
    }

    static Ran inProcess(String arguments, String standardInput) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        InputStream in = new ByteArrayInputStream(standardInput.getBytes(UTF_8));
        int status =
                Main.run(new Terminal(in, new PrintWriter(out), new PrintWriter(err), false), arguments.split(" +"));
        return new Ran(status, out.toString(), err.toString());
    }

    String output() {
        assertThat(status).as(err).isZero();
        return out.strip();
    }

    JsonObject json() {
        return JsonParser.parseString(output()).getAsJsonObject();
    }

    /** The member at a dotted path of the JSON object, as text. */
    String at(String path) {
        JsonElement element = json();
        for (String name : path.split("\\.", -1)) {
            element = element.getAsJsonObject().get(name);
        }
        return element.isJsonPrimitive() ? element.getAsString() : element.toString();
    }

    /** One line that names the cause, with no result and no secret. */
    void assertFailed(int expectedStatus, String cause) {
        assertThat(err).contains(cause).hasLineCount(1).doesNotContain("Exception", "0102030405", "2233445566");
        assertThat(status).as(err).isEqualTo(expectedStatus);
        assertThat(out).isEmpty();
    }
}
