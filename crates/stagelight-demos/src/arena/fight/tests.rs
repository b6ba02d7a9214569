use super::*;
use crate::kit::Noise;

fn fight(seed: u64, times: impl IntoIterator<Item = f64>) -> Fight {
    let mut fight = Fight::new(Layout { noise: Noise::new(seed) }, seed);
    for time in times {
        fight.seek(time);
    }
    fight
}

fn state(fight: &Fight) -> String {
    format!("{:?} {:?} {:?}", fight.units, fight.casts, fight.score)
}

#[test]
fn the_state_depends_on_the_time_and_not_on_the_way_there() {
    let direct = state(&fight(1, [7.51]));
    assert_eq!(state(&fight(1, (0..450).map(|frame| f64::from(frame) / 60.0).chain([7.51]))), direct);
    assert_eq!(state(&fight(1, [20.0, -1.0, 7.51, 7.51])), direct);
    assert_eq!(state(&fight(1, [7.51 + MATCH * 1000.0])), direct);
    assert_ne!(state(&fight(2, [7.51])), direct);
}

#[test]
fn both_teams_keep_fighting_and_dying_on_open_ground() {
    for seed in 1..4 {
        let mut fight = fight(seed, [0.0]);
        let start = fight.score;
        for second in 0..120 {
            fight.seek(f64::from(second));
            let living = || fight.units.iter().filter(|unit| unit.is_alive());
            assert!(living().all(|unit| fight.layout.jungle(unit.place) < 0.0), "seed {seed} at {second} s");
            assert!(living().filter(|unit| unit.role.is_champion() && unit.place.length() < 12.0).count() >= 4);
        }
        assert!(fight.score[0] > start[0] && fight.score[1] > start[1], "seed {seed}: {:?}", fight.score);
    }
}

#[test]
fn the_hero_walks_casts_falls_and_returns_as_told() {
    let mut fight = fight(1, [0.0]);
    let goal = on_lane(-16.0, 2.0);
    fight.order = Some(Order::Move(goal));
    fight.seek(9.0);
    assert!(fight.units[HERO].place.distance(goal) < 1.5);
    fight.cast_ability(0, Vec2::ZERO);
    fight.seek(9.6);
    assert!(fight.casts.iter().any(|cast| cast.spell == Spell::Crescent) && !fight.units[HERO].can_cast(0, fight.now));
    fight.surrender();
    fight.seek(9.6);
    assert!(!fight.units[HERO].is_alive());
    fight.seek(9.8 + f64::from(RESPAWN));
    assert!(fight.units[HERO].is_alive());
}
