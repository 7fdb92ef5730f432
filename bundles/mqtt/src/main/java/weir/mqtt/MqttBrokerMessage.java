package weir.mqtt;

/**
 * A message as it came from the broker.
 *
 * @param number its packet identifier, which one of QoS 0 lacks
 * @param retained whether it was published before the subscription
 * @param resent whether the broker has sent it before
 */
record MqttBrokerMessage(String topic, byte[] payload, int qos, int number, boolean retained, boolean resent) {}
