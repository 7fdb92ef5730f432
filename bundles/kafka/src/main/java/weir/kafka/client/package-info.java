/** Kafka's clients: how they are configured and made, and what their failures mean. */
@NullMarked
package weir.kafka.client;

import org.jspecify.annotations.NullMarked;
