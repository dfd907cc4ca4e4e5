package io.garblekit.service.credentials;

import io.garblekit.security.InvalidInputException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A login server's side of the credential service. It needs only the JDK. It is thread-safe; keep one, since it keeps its connections. */
public final class CredentialClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Pattern CIPHERTEXT = Pattern.compile("\"ciphertext\"\\s*:\\s*\"(\\p{XDigit}{32})\"");
    private static final Pattern MATCH = Pattern.compile("\"match\"\\s*:\\s*(true|false)");
    private static final Pattern ERROR = Pattern.compile("\"error\"\\s*:\\s*\"([ -~&&[^\"]]{1,200})\"");

    private final HttpClient http;
    private final String base;
    private final String authorization;

    /** {@code front} is such as {@code http://127.0.0.1:7480}. */
    public CredentialClient(URI front, String token) {
        // Nothing here blocks, so handing each step to another thread would only add to the latency.
        this(
                front,
                token,
                HttpClient.newBuilder()
                        .connectTimeout(TIMEOUT)
                        .executor(Runnable::run)
                        .build());
    }

    /** Uses a client of your own, such as one that trusts the front's certificate. */
    public CredentialClient(URI front, String token, HttpClient http) {
        InvalidInputException.unless(token.strip().matches("[!-~]+"), "a token is one word of printable ASCII");
        this.http = http;
        this.base = front.toString().replaceFirst("/+$", "");
        this.authorization = "Bearer " + token.strip();
    }

    /** Returns the 16 bytes to store in place of the hash. */
    public byte[] encrypt(String user, byte[] hash) {
        return HexFormat.of().parseHex(post("/v1/encrypt", fieldsOf(user, hash), CIPHERTEXT));
    }

    /** Returns whether {@link #encrypt} gives this ciphertext. */
    public boolean verify(String user, byte[] hash, byte[] ciphertext) {
        String fields =
                fieldsOf(user, hash) + ",\"ciphertext\":\"" + HexFormat.of().formatHex(ciphertext) + "\"";
        return post("/v1/verify", fields, MATCH).equals("true");
    }

    private static String fieldsOf(String user, byte[] hash) {
        StringBuilder fields = new StringBuilder("\"user\":\"");
        user.chars()
                .forEach(unit -> fields.append(
                        unit < ' ' || unit > '~' || unit == '"' || unit == '\\'
                                ? "\\u" + HexFormat.of().toHexDigits((char) unit)
                                : Character.toString(unit)));
        return fields + "\",\"hash\":\"" + HexFormat.of().formatHex(hash) + "\"";
    }

    private String post(String path, String fields, Pattern wanted) {
        HttpResponse<String> response = send(HttpRequest.newBuilder(URI.create(base + path))
                .version(HttpClient.Version.HTTP_1_1)
                .timeout(TIMEOUT)
                .header("Authorization", authorization)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{" + fields + "}"))
                .build());
        Matcher answer = wanted.matcher(response.body());
        if (response.statusCode() == 200 && answer.find()) {
            return answer.group(1);
        }
        Matcher error = ERROR.matcher(response.body());
        throw new CredentialServiceException(
                response.statusCode(),
                base + " answered " + response.statusCode() + ": "
                        + (error.find() ? error.group(1) : "not what was expected"),
                null);
    }

    private HttpResponse<String> send(HttpRequest request) {
        try {
            return http.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new CredentialServiceException(0, "no answer from " + base + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CredentialServiceException(0, "interrupted while waiting for " + base, e);
        }
    }
}
