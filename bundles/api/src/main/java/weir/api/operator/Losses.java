package weir.api.operator;

import java.util.List;

/**
 * Losses of one stream, in the order in which they were noticed. They travel with its rows, and reach only what lies downstream.
 *
 * @param allShed whether a shedder chose them all. Such losses come by the million under overload, and each is made only when it is read
 */
public record Losses(String stream, List<Loss> each, boolean allShed) {
    public Losses(String stream, List<Loss> each) {
        this(stream, each, false);
    }

    /** Those with one reason. Shed rows are not made just to be passed over. */
    public List<Loss> withReason(Loss.Reason reason) {
        return allShed && reason != Loss.Reason.SHED
                ? List.of()
                : each.stream().filter(loss -> loss.reason() == reason).toList();
    }
}
