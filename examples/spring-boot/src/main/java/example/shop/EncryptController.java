package example.shop;

import io.garblekit.Values;
import io.garblekit.security.GarblekitException;
import io.garblekit.service.Pool;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class EncryptController {
    private static final int PATIENCE_SECONDS = 20;

    private final Pool pool;

    EncryptController(Pool pool) {
        this.pool = pool;
    }

    /** No thread waits for the answer, and a request that times out leaves the pool's queue. */
    @PostMapping(path = "/encrypt", consumes = "text/plain")
    CompletableFuture<ResponseEntity<String>> encrypt(@RequestBody String block) {
        if (!block.strip().matches("\\p{XDigit}{32}")) {
            return CompletableFuture.completedFuture(ResponseEntity.badRequest().body("a block is 32 hex digits\n"));
        }
        return pool.submit(Values.of("block", HexFormat.of().parseHex(block.strip())))
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .thenApply(outputs -> ResponseEntity.ok(HexFormat.of().formatHex(outputs.bytes("ciphertext")) + "\n"));
    }

    @ExceptionHandler({GarblekitException.class, RejectedExecutionException.class, TimeoutException.class})
    ResponseEntity<String> unavailable() {
        return ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE).body("the bank cannot be asked now\n");
    }
}
