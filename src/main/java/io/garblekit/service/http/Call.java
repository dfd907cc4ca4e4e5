package io.garblekit.service.http;

/**
 * One HTTP request.
 *
 * @param path without its query
 * @param authorization empty if there is no such header
 */
public record Call(String method, String path, String authorization, byte[] body) {
    /** Header and body may be secret. */
    @Override
    public String toString() {
        return "Call";
    }
}
