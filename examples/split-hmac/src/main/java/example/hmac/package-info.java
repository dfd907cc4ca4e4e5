/** HMAC-SHA-256 under a key that neither party has. */
@NullMarked
package example.hmac;

import org.jspecify.annotations.NullMarked;
