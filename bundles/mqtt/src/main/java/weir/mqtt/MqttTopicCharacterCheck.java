package weir.mqtt;

import java.nio.charset.StandardCharsets;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;

/** What a topic or a name that is sent may hold. Paho refuses more than MQTT does, and only once it is sending. */
final class MqttTopicCharacterCheck {
    private static final int MOST_BYTES = 65_535;
    private static final int FIRST_REFUSED = 0xfdd0;

    private MqttTopicCharacterCheck() {}

    static boolean isAllowed(int codePoint) {
        return codePoint < FIRST_REFUSED
                && !Character.isISOControl(codePoint)
                && !Character.isSurrogate((char) codePoint);
    }

    static boolean fit(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length <= MOST_BYTES;
    }

    /** Refuses an option that cannot be sent, without quoting it. */
    static void check(Options options, Parameter parameter) {
        check(options.text(parameter), options, parameter);
    }

    /** The same for a part of an option. */
    static void check(String text, Options options, Parameter parameter) {
        if (!fit(text) || !text.codePoints().allMatch(MqttTopicCharacterCheck::isAllowed)) {
            throw new ScriptException(
                    options.placeOf(parameter),
                    parameter.name()
                            + " must be under 64 KB, with no control character and none from U+FDD0 up, such as an emoji");
        }
    }
}
