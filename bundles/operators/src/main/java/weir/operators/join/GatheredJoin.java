package weir.operators.join;

import java.util.List;
import weir.api.data.Batch;
import weir.api.held.Parts;
import weir.api.held.Pile;
import weir.api.operator.Output;
import weir.operators.extent.Frame;
import weir.operators.extent.Gathering;

/** Joins all the rows of one window, in the order of the left ones. */
final class GatheredJoin implements Gathering, Parts {
    private final Pairing pairing;
    private final List<Pile> sides;

    GatheredJoin(Pairing pairing) {
        this.pairing = pairing;
        sides = List.of(new Pile(pairing.types(Pairing.LEFT)), new Pile(pairing.types(Pairing.RIGHT)));
    }

    @Override
    public void add(int input, Batch rows) {
        sides.get(input).add(rows);
    }

    @Override
    public void finish(Frame frame, Output out) {
        var right = new HashedRows(pairing, Pairing.RIGHT, sides.get(Pairing.RIGHT), frame, false);
        for (Batch left : sides.get(Pairing.LEFT).batches()) {
            right.probe(Batch.at(frame.time(), left.columns(), left.size()), out);
        }
        right.giveUnmatched(frame.time(), out);
    }

    @Override
    public List<Pile> parts() {
        return sides;
    }
}
