package weir.engine.runtime.migration;

import weir.api.plan.CommonParameters;
import weir.api.plan.Plan;

/** The label steps that version 1.0 planned, whose scopes may be too narrow. Once marked, they label nothing COMPLETE until they are planned again. */
final class OutdatedLabelStepMarker {
    private static final String KIND = "label";

    private OutdatedLabelStepMarker() {}

    /** The plan keeps its steps and their order. */
    static Plan marked(Plan plan) {
        return plan.transform(step ->
                step.is(KIND) ? step.withParameters(step.parameters().with(CommonParameters.OUTDATED, true)) : step);
    }
}
