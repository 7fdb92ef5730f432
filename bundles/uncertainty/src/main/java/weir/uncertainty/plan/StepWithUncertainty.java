package weir.uncertainty.plan;

import weir.api.algebra.Project;
import weir.api.plan.Plan;

/** A step as it will run, and the doubt about its rows. The plan has the original step's columns, and may have hidden ones too. */
record StepWithUncertainty(Plan plan, RowUncertainty uncertainty) {
    static StepWithUncertainty certain(Plan plan) {
        return new StepWithUncertainty(plan, RowUncertainty.NONE);
    }

    boolean isCertain() {
        return uncertainty.values().isEmpty() && !uncertainty.mayBeAbsent();
    }

    /** The plan with no columns but those of the step that it was made from. */
    Plan narrowedTo(Plan original) {
        return plan.schema().equals(original.schema())
                ? plan
                : new Project(plan, Project.keeping(original).columns()).plan();
    }
}
