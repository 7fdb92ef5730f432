/** Writes to a topic, in transactions. */
@NullMarked
package weir.kafka.sink;

import org.jspecify.annotations.NullMarked;
