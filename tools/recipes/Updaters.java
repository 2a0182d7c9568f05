/** The optimisers' steps. */
public class Updaters extends SameDiffRecipe {
    void cases() {
        group("nn");
        graph("sgd_updater", () -> op("sgd_updater", floats(N, 3)).tArgs(0.1));
        graph("apply_sgd", () -> op("apply_sgd", floats(N, 3), floats(N, 3)).tArgs(0.1));
        graph("nesterovs_updater", () -> op("nesterovs_updater", floats(N, 3), floats(N, 3)).tArgs(0.1, 0.9));
        graph("ada_grad_updater", () -> op("ada_grad_updater", floats(N, 3), positive(N, 3)).tArgs(0.1, 0.05));
        graph("rms_prop_updater", () -> op("rms_prop_updater", floats(N, 3), positive(N, 3)).tArgs(0.1, 0.9, 0.05));
        graph("rms_prop_updater_inputs", () -> op("rms_prop_updater", floats(N, 3), positive(N, 3), positive(), 0.9, 0.05));
        graph("ada_delta_updater", () -> op("ada_delta_updater", floats(N, 3), positive(N, 3), positive(N, 3)).tArgs(0.9, 0.05));
        for (String name : new String[] {"adam_updater", "ada_max_updater", "nadam_updater", "adabelief_updater"})
            graph(name, () -> op(name, floats(N, 3), positive(N, 3), floats(N, 3)).tArgs(0.1, 0.8, 0.9, 0.05).iArgs(2));
        graph("ams_grad_updater", () -> op("ams_grad_updater", floats(N, 3), positive(N, 3), floats(N, 3), positive(N, 3))
                .tArgs(0.1, 0.8, 0.9, 0.05).iArgs(2));
    }
}
