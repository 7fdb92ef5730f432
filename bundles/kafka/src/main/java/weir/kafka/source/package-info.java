/** Reads a topic, from offsets that the stream keeps. */
@NullMarked
package weir.kafka.source;

import org.jspecify.annotations.NullMarked;
