package io.garblekit.service.http;

import java.util.HashMap;
import java.util.Map;

/** One HTTP response. Nothing that a caller sent may go into it. */
public record Reply(int status, String type, String body, Map<String, String> headers) {
    public static Reply text(int status, String body) {
        return new Reply(status, "text/plain; charset=utf-8", body + "\n", Map.of());
    }

    public static Reply json(int status, String body) {
        return new Reply(status, "application/json", body + "\n", Map.of());
    }

    /** The message must need no escaping in JSON. */
    public static Reply error(int status, String message) {
        return json(status, "{\"error\":\"" + message + "\"}");
    }

    public Reply withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Reply(status, type, body, more);
    }
}
