/** Subscribes and publishes to an MQTT 3.1.1 broker, through Paho. */
@NullMarked
package weir.mqtt;

import org.jspecify.annotations.NullMarked;
