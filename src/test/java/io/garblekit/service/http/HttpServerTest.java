package io.garblekit.service.http;

import static io.garblekit.testing.Fixtures.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.garblekit.security.InvalidInputException;
import io.garblekit.testing.Http;
import io.garblekit.testing.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class HttpServerTest {
    private final CompletableFuture<Void> slowArrived = new CompletableFuture<>();
    private final CompletableFuture<Reply> slow = new CompletableFuture<>();
    private final HttpServer server = HttpServer.start(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, call -> switch (call.path()) {
                case "/slow" -> {
                    slowArrived.complete(null);
                    yield slow;
                }
                case "/broken" -> throw new IllegalStateException("a detail");
                default -> CompletableFuture.completedFuture(Reply.text(200, "quick " + call.body().length));
            });

    @AfterEach
    void nothingIsLeaked() {
        server.close();
        assertThat(server.buffersInUse()).isZero();
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrderAlsoWhileDraining() throws IOException {
        try (Socket socket = send("GET /slow HTTP/1.1\r\nHost: a\r\n\r\nGET /?query HTTP/1.1\r\nHost: a\r\n\r\n")) {
            slowArrived.join();
            int port = server.address().getPort();
            CompletableFuture<Outcome<Object>> closing = Outcome.start(Executors.callable(server::close));
            soon().until(() -> Outcome.of(() -> Http.get(port, "/")).failure() != null);
            slow.complete(Reply.text(200, "at last"));
            assertThat(readAll(socket)).containsSubsequence("at last", "quick 0");
            closing.join().get();
        }
    }

    static Stream<Arguments> requests() {
        String post = "POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n";
        return Stream.of(
                Arguments.of("this is no request\r\n\r\n", "400"),
                Arguments.of("GET / HTTP/1.1\r\nHost: a\r\nLong: " + "x".repeat(9000) + "\r\n\r\n", "400"),
                Arguments.of("GET / HTTP/1.1\r\nConnection: close\r\n\r\n", "400 Bad Request"),
                Arguments.of(post + "Host: b\r\n\r\n", "one valid Host"),
                Arguments.of("GET / HTTP/1.0\r\nHost: a b\r\n\r\n", "one valid Host"),
                Arguments.of("GET / HTTP/1.0\r\nHost: [::1]:80\r\n\r\n", "quick 0"),
                Arguments.of("POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip\r\n\r\n", "400 Bad Request"),
                Arguments.of(
                        "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n\r\n",
                        "quick 1"),
                Arguments.of("GET / HTTP/2.0\r\nConnection: close\r\n\r\n", "505"),
                Arguments.of("GET HTTP://a:1/broken?query HTTP/1.0\r\n\r\n", "internal error"),
                Arguments.of("GET /broken HTTP/1.0\r\n\r\n", "internal error"),
                Arguments.of(post + "Content-Length: 16384\r\n\r\n" + "x".repeat(16_384), "quick 16384"),
                Arguments.of(post + "Content-Length: 16385\r\n\r\n", "at most 16384 bytes"),
                Arguments.of(post + "Expect: 100-continue\r\nContent-Length: 999999\r\n\r\n", "at most 16384 bytes"),
                Arguments.of(post + "Expect: 100-continue\r\nContent-Length: 1\r\n\r\nx", "100 Continue"),
                Arguments.of(post + "Transfer-Encoding: chunked\r\n\r\n4001\r\n" + "x".repeat(16_385), "413"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("requests")
    void limitsAndMistakesGetAnAnswerAndEndTheConnection(String request, String answer) throws IOException {
        try (Socket socket = send(request)) {
            assertThat(readAll(socket)).contains(answer).doesNotContain("a detail");
        }
    }

    @Test
    void aConnectionEndsAfterThirtyTwoUnansweredRequests() throws IOException {
        try (Socket socket = send("GET / HTTP/1.1\r\nHost: a\r\n\r\n".repeat(33))) {
            String replies = readAll(socket);
            assertThat(replies.split("quick 0", -1)).hasSize(32 + 1);
            assertThat(replies).contains("connection: close");
        }
    }

    @Test
    void aCallerThatSendsAllOfALongBodyFirstStillGetsItsAnswer() throws IOException {
        try (Socket socket = send("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 16000000\r\n\r\n")) {
            socket.getOutputStream().write(new byte[16_000_000]);
            assertThat(readAll(socket)).contains("at most 16384 bytes");
        }
    }

    @Test
    void idleStrangersCannotKeepACallerOut() throws IOException {
        List<Socket> sockets = new ArrayList<>();
        try (Socket caller = send("POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\n\r\n")) {
            assertThat(caller.getInputStream().read()).isEqualTo('H');
            while (sockets.size() < 1023) {
                sockets.add(send(""));
            }
            assertThat(isAnswered(sockets.get(1022))).isTrue();
            assertThat(isAnswered(sockets.get(0))).isTrue();
            sockets.add(send(""));
            assertThat(readAll(sockets.get(0))).contains("quick 0");
            sockets.add(send(""));
            assertThat(readAll(sockets.get(1))).isEmpty();
            assertThat(Http.get(server.address().getPort(), "/").statusCode()).isEqualTo(200);
            caller.getOutputStream()
                    .write("POST / HTTP/1.0\r\nContent-Length: 2\r\n\r\nxx".getBytes(StandardCharsets.US_ASCII));
            assertThat(readAll(caller)).contains("quick 2");
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }

    @Test
    void aCallerThatHasShutItsDirectionStillGetsItsDatedAnswer() throws IOException {
        try (Socket socket = send("GET /slow HTTP/1.1\r\nHost: a\r\n\r\n")) {
            socket.shutdownOutput();
            slowArrived.join();
            // By the time that it answers another caller, the server has seen the end of this one's bytes.
            assertThat(Http.get(server.address().getPort(), "/").statusCode()).isEqualTo(200);
            slow.complete(Reply.text(200, "at last"));
            assertThat(readAll(socket))
                    .contains("at last")
                    .containsPattern("date: \\w{3}, \\d\\d \\w{3} \\d{4} \\d\\d:\\d\\d:\\d\\d GMT");
        }
    }

    @Test
    void aPortThatIsTakenIsNamed() {
        assertThatThrownBy(() -> HttpServer.start(server.address(), null, call -> slow))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(":" + server.address().getPort());
    }

    private static boolean isAnswered(Socket socket) throws IOException {
        socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
        return socket.getInputStream().read() == 'H';
    }

    private Socket send(String text) throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.address().getPort());
        // The server closes any idle connection after a minute, which must not pass for a limit at work.
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
        return socket;
    }

    private static String readAll(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
    }
}
