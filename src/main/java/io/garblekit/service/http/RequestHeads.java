package io.garblekit.service.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What RFC 9112 asks of a request's line and headers. */
final class RequestHeads {
    private static final Pattern HOST = Pattern.compile("(\\[[\\w:.%~-]+]|[\\w.~%!$&'()*+,;=-]*)(:\\d*)?");
    private static final Pattern SCHEME_AND_AUTHORITY = Pattern.compile("^(?i)https?://[^/?]*");

    private RequestHeads() {}

    static Optional<Reply> objectionTo(HttpRequest request) {
        if (request.protocolVersion().majorVersion() != 1) {
            return Optional.of(Reply.error(505, "this server speaks HTTP/1.1"));
        }
        // A body that was only chunked has lost this header by now.
        if (request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            return Optional.of(Reply.error(400, "the only transfer coding is chunked"));
        }
        List<String> hosts = request.headers().getAll(HttpHeaderNames.HOST);
        boolean isSound = hosts.isEmpty()
                ? request.protocolVersion().minorVersion() == 0
                : hosts.size() == 1 && HOST.matcher(hosts.get(0)).matches();
        return isSound ? Optional.empty() : Optional.of(Reply.error(400, "a request needs one valid Host header"));
    }

    /** A target may be a whole URL, as a proxy gets it. */
    static String pathOf(HttpRequest request) {
        String path =
                SCHEME_AND_AUTHORITY.matcher(request.uri()).replaceFirst("").split("\\?", 2)[0];
        return path.isEmpty() ? "/" : path;
    }
}
