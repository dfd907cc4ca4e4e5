package io.garblekit.service.http;

import java.util.concurrent.ScheduledExecutorService;

/**
 * One HTTP request.
 *
 * @param path without its query
 * @param authorization empty if there is no such header
 * @param timer the connection's own thread, so that setting a deadline wakes no other
 */
public record Call(String method, String path, String authorization, byte[] body, ScheduledExecutorService timer) {
    /** Header and body may be secret. */
    @Override
    public String toString() {
        return "Call";
    }
}
