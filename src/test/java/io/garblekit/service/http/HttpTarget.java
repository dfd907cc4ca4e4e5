package io.garblekit.service.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** A caller's bytes. Each request that reaches the routes has one reply, none is an internal error, and no buffer leaks. */
public final class HttpTarget {
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.1 (\\d{3}) ");

    private HttpTarget() {}

    public static boolean run(byte[] input, Path scratch) {
        List<Call> calls = new ArrayList<>();
        UnpooledByteBufAllocator buffers = new UnpooledByteBufAllocator(false, true);
        EmbeddedChannel socket = new EmbeddedChannel();
        socket.config().setAllocator(buffers);
        HttpServer.speakHttp(socket.pipeline(), new Exchanges(call -> answer(call, calls), () -> {}));
        ByteBuf bytes = Unpooled.copiedBuffer(input);
        socket.writeInbound(bytes);
        socket.runPendingTasks();

        StringBuilder replies = new StringBuilder();
        for (ByteBuf piece; (piece = socket.readOutbound()) != null; piece.release()) {
            replies.append(piece.toString(ISO_8859_1));
        }
        socket.finishAndReleaseAll();
        List<String> statuses =
                STATUS.matcher(replies).results().map(found -> found.group(1)).toList();
        assertThat(statuses).isSubsetOf("100", "200", "400", "413", "417", "505");
        assertThat(statuses).filteredOn("200"::equals).hasSameSizeAs(calls);
        assertThat(calls).allMatch(call -> call.body().length <= Exchanges.MAX_BODY_BYTES);
        assertThat(buffers.metric().usedHeapMemory() + buffers.metric().usedDirectMemory())
                .isZero();
        assertThat(input.length == 0 || bytes.refCnt() == 0).as("released").isTrue();
        return !calls.isEmpty() && !statuses.contains("400");
    }

    private static CompletableFuture<Reply> answer(Call call, List<Call> calls) {
        calls.add(call);
        return completedFuture(Reply.text(200, "taken"));
    }
}
