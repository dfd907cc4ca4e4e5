package io.garblekit.service.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A request's body: one JSON object of strings. Its errors quote nothing, since any of it may be secret. */
record Fields(Map<String, String> values) {

    /** Reads exactly these names, once each. */
    static Fields parse(byte[] body, List<String> names) {
        String expected = "the body must be a JSON object in UTF-8, of exactly the strings " + String.join(", ", names);
        try (JsonReader json = new JsonReader(new StringReader(
                UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString()))) {
            json.setStrictness(Strictness.STRICT);
            Map<String, String> values = new HashMap<>();
            json.beginObject();
            while (json.hasNext()) {
                String name = json.nextName();
                if (json.peek() != JsonToken.STRING || values.put(name, json.nextString()) != null) {
                    throw new InvalidInputException(expected);
                }
            }
            json.endObject();
            InvalidInputException.unless(
                    json.peek() == JsonToken.END_DOCUMENT && values.keySet().equals(Set.copyOf(names)), expected);
            return new Fields(values);
        } catch (IOException | IllegalStateException malformed) {
            throw new InvalidInputException(expected);
        }
    }

    String text(String name) {
        return requireNonNull(values.get(name));
    }

    byte[] bytes(String name) {
        try {
            return HexFormat.of().parseHex(text(name));
        } catch (IllegalArgumentException quotesADigit) {
            throw new InvalidInputException(name + " must be hex, with two digits for each byte");
        }
    }
}
