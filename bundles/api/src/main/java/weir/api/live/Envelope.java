package weir.api.live;

import java.util.Map;

/**
 * What a transport knows of a message.
 *
 * @param origin what an error calls its source, such as the topic
 * @param partition from 0; always 0 where there are none
 * @param position of its first line, such as its offset. It shows in {@code DROPPED}
 * @param metadata boxed values by their names in lower case; one that is absent is NULL
 */
public record Envelope(String origin, int partition, long position, Map<String, Object> metadata) {}
