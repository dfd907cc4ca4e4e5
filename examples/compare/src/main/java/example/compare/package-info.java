/** Two services compare private numbers. */
@NullMarked
package example.compare;

import org.jspecify.annotations.NullMarked;
