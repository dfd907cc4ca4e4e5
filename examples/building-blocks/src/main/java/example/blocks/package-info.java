/** Commitments, oblivious transfer and garbling, used alone. */
@NullMarked
package example.blocks;

import org.jspecify.annotations.NullMarked;
