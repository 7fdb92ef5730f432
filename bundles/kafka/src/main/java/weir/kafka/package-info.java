/** The kafka transport. */
@NullMarked
package weir.kafka;

import org.jspecify.annotations.NullMarked;
