// The corner tracker's tuning numbers. Pixels are those of the reduced picture, which is about 640×360.
#pragma once

struct TrackerOptions {
    // MARK: Finding corners

    /// The picture is cut into about this many cells, and corners are taken cell by cell. Otherwise one richly textured
    /// thing would outvote the rest of the picture.
    int cellCount = 240;
    /// A cell is thinned when more corners than this have crowded into it.
    int cornersPerCell = 3;
    /// The weakest corner worth following, as `cv::cornerMinEigenVal` measures it. Noise and compression leave less.
    float weakestCorner = 2e-4F;
    /// The side in pixels of the window in which a corner's strength is measured.
    int cornerWindow = 5;
    /// A search for corners costs as much as following them. So one is made only when this share of the corners has
    /// been lost and `searchInterval` has passed, when `urgentLoss` has been lost, or after `longestSearchInterval`.
    double usualLoss = 0.1, urgentLoss = 0.3;
    /// Seconds.
    double searchInterval = 0.09, longestSearchInterval = 0.35;

    // MARK: Optical flow

    /// The side in pixels of the Lucas-Kanade window. OpenCV's vector code takes 8 pixels at a time.
    int flowWindow = 16;
    /// The pyramid's levels above the picture itself. Four find a corner about 100 pixels from where it was expected.
    int pyramidLevels = 4;
    /// The iterations on each level, and the step in pixels at which they stop. Patch alignment does the rest.
    int flowIterations = 8;
    double flowTolerance = 0.05;
    /// This share of the local brightness is subtracted, because it changes with the exposure. The rest guides the
    /// pyramid's coarse levels.
    double brightnessRemoved = 0.8;
    /// The side in pixels of the window over which the local brightness is measured.
    int brightnessWindow = 31;
    /// When fewer than this share of the corners arrive, the whole picture may have jumped, as in a quick turn. Then
    /// the jump is measured and the corners are sought again.
    double leastArrivals = 0.4;
    /// One corner in this many is followed into a frame that is not a full one.
    int lightFrameStride = 4;

    // MARK: Patch alignment

    /// The iterations, and the step in pixels at which they stop.
    int alignmentIterations = 6;
    float alignmentTolerance = 0.02F;
    /// The patch's stretch and shear are damped by this share of its contrast, since a small patch shows them poorly.
    float deformationDamping = 0.5F;
    /// A corner is lost when its patch correlates less than this. After a cut, or on noise, the search still settles.
    float leastCorrelation = 0.8F;
    /// A patch is taken afresh when it correlates less than this, or has stretched by more than this share.
    float renewalCorrelation = 0.95F, renewalStretch = 0.25F;
    /// Pixels. A corner is lost when optical flow and patch alignment disagree by more.
    float largestDisagreement = 2;
};
