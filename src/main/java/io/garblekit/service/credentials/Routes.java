package io.garblekit.service.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.garblekit.Outputs;
import io.garblekit.Values;
import io.garblekit.security.InvalidInputException;
import io.garblekit.service.Pool;
import io.garblekit.service.RateLimit;
import io.garblekit.service.http.Call;
import io.garblekit.service.http.Reply;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The HTTP API, as openapi.json describes it. */
final class Routes {
    static final String ENCRYPT = "/v1/encrypt";
    static final String VERIFY = "/v1/verify";
    static final List<Integer> STATUSES = List.of(200, 400, 401, 404, 405, 429, 503);

    private static final String DESCRIPTION = "/openapi.json";
    private static final Reply UNAVAILABLE = Reply.error(
                    503, "the service is overloaded, or has no connection to a key server")
            .withHeader("Retry-After", "1");

    private final Pool pool;
    private final Callers callers;
    private final Duration patience;
    private final Map<String, RateLimit> rates;
    private final Map<Integer, LongAdder> replies =
            STATUSES.stream().collect(Collectors.toMap(status -> status, status -> new LongAdder()));
    private final Reply description = Reply.json(200, readDescription().strip());

    Routes(Pool pool, Callers callers, int rate, Duration patience) {
        this.pool = pool;
        this.callers = callers;
        this.patience = patience;
        this.rates = callers.names().stream().collect(Collectors.toMap(name -> name, name -> new RateLimit(rate)));
    }

    CompletableFuture<Reply> answer(Call call) {
        return route(call).thenApply(reply -> {
            requireNonNull(replies.get(reply.status())).increment();
            return reply;
        });
    }

    long repliesWith(int status) {
        return requireNonNull(replies.get(status)).sum();
    }

    private CompletableFuture<Reply> route(Call call) {
        if (!List.of(ENCRYPT, VERIFY, DESCRIPTION).contains(call.path())) {
            return completedFuture(Reply.error(404, "there are " + ENCRYPT + ", " + VERIFY + " and " + DESCRIPTION));
        }
        List<String> methods = call.path().equals(DESCRIPTION) ? List.of("GET", "HEAD") : List.of("POST");
        if (!methods.contains(call.method())) {
            return completedFuture(
                    Reply.error(405, "use " + methods.get(0)).withHeader("Allow", String.join(", ", methods)));
        } else if (call.path().equals(DESCRIPTION)) {
            return completedFuture(description);
        }
        Optional<RateLimit> rate = callers.identify(call.authorization()).map(rates::get);
        if (rate.isEmpty()) {
            return completedFuture(
                    Reply.error(401, "a caller's bearer token is needed").withHeader("WWW-Authenticate", "Bearer"));
        } else if (rate.get().admit(1, Duration.ZERO).isEmpty()) {
            return completedFuture(
                    Reply.error(429, "too many requests a second").withHeader("Retry-After", "1"));
        }
        try {
            return call.path().equals(ENCRYPT) ? encrypt(call) : verify(call);
        } catch (InvalidInputException e) {
            return completedFuture(Reply.error(400, String.valueOf(e.getMessage())));
        }
    }

    private CompletableFuture<Reply> encrypt(Call call) {
        return compute(
                call,
                Fields.parse(call.body(), List.of("user", "hash")),
                ciphertext -> "{\"ciphertext\":\"" + HexFormat.of().formatHex(ciphertext) + "\"}");
    }

    private CompletableFuture<Reply> verify(Call call) {
        Fields fields = Fields.parse(call.body(), List.of("user", "hash", "ciphertext"));
        byte[] stored = fields.bytes("ciphertext");
        InvalidInputException.unless(
                stored.length == CredentialJob.BYTES, "ciphertext must have " + CredentialJob.BYTES + " bytes");
        // Both answers have one length, which TLS would not hide.
        return compute(
                call,
                fields,
                ciphertext -> MessageDigest.isEqual(ciphertext, stored) ? "{\"match\": true}" : "{\"match\":false}");
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling what is done does nothing.
    private CompletableFuture<Reply> compute(Call call, Fields fields, Function<byte[], String> toJson) {
        byte[] block = CredentialJob.blockOf(fields.text("user"), fields.bytes("hash"));
        // Otherwise all would wait, and time out just as their turn came.
        if (!pool.isReady() || pool.longestWait().compareTo(patience.dividedBy(4)) > 0) {
            return completedFuture(UNAVAILABLE);
        }
        CompletableFuture<Outputs> result = pool.submit(Values.of(CredentialJob.BLOCK, block));
        call.timer().schedule(() -> result.cancel(false), patience.toNanos(), TimeUnit.NANOSECONDS);
        return result.thenApply(outputs -> Reply.json(200, toJson.apply(outputs.bytes(CredentialJob.CIPHERTEXT))))
                .exceptionally(loggedByThePool -> UNAVAILABLE);
    }

    private static String readDescription() {
        return Uncheck.get(() -> IOUtils.toString(requireNonNull(Routes.class.getResource("openapi.json")), UTF_8));
    }
}
