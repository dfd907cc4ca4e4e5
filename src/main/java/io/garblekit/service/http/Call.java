package io.garblekit.service.http;

import java.util.concurrent.ScheduledExecutorService;

/**
 * One HTTP request. The path has no query, and the authorization is empty if there is no such header. The timer is the
 * connection's own thread, so that setting a deadline wakes no other.
 */
public record Call(String method, String path, String authorization, byte[] body, ScheduledExecutorService timer) {
    /** Header and body may be secret. */
    @Override
    public String toString() {
        return "Call";
    }
}
